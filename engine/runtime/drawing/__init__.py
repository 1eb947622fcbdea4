"""From a stepped actor to draws: render controllers, materials, colours and attachables."""
