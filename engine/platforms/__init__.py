"""What NetEase, FreeMinecraftModels and ChaEngine add or change, behind `project.platform.Platform`."""
