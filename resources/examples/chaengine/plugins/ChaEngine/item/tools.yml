lantern_item:
  display: "Lantern"
  item-texture: "items/lantern_icon.png"
