garden_lantern:
  display: "Garden lantern"
  model: "lantern/lantern.geo.json"
  texture: "lantern/lantern.png"
  animation: "lantern/lantern.animation.json"
  item-texture: "items/lantern_icon.png"
  default-animation: "idle"
  collision: [1, 1, 0.5]
  brightness: 15

hovering_crystal:
  display: "Hovering crystal"
  model: "crystal/crystal.bbmodel"
  default-animation: "hover"
  scale: 1.5
  collision: [1, 1.75, 1]

obelisk:
  display: "Obelisk"
  model: "obelisk/obelisk.obj"
  position: [0.25, 0, 0]
  rotation: [0, 45, 0]
  collision: [1, 1.5, 1]
