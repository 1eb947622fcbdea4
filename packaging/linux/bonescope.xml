<?xml version="1.0" encoding="UTF-8"?>
<mime-info xmlns="http://www.freedesktop.org/standards/shared-mime-info">
  <mime-type type="application/x-bonescope-scenario">
    <comment>Bonescope scenario</comment>
    <sub-class-of type="application/json"/>
    <icon name="bonescope"/>
    <glob pattern="*.bonescope"/>
  </mime-type>
  <mime-type type="application/x-minecraft-addon">
    <comment>Minecraft add-on</comment>
    <sub-class-of type="application/zip"/>
    <glob pattern="*.mcpack"/>
    <glob pattern="*.mcaddon"/>
    <glob pattern="*.mcworld"/>
    <glob pattern="*.mctemplate"/>
  </mime-type>
  <mime-type type="application/x-bbmodel">
    <comment>Blockbench model</comment>
    <sub-class-of type="application/json"/>
    <glob pattern="*.bbmodel"/>
    <glob pattern="*.fmmodel"/>
  </mime-type>
</mime-info>
