rare:
  texture: "item-background/rare.png"
