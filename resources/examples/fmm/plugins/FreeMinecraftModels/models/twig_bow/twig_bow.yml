isEnabled: true
material: BOW
name: "&aTwig Bow"
lore:
  - "&7Cut from a golem's garden"
enchantments:
  - "minecraft:power,1"
