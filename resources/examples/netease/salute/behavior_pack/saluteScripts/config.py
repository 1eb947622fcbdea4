NAME = "salute"
CLIPS = ["wave", "bow", "bend_knees"]
QUERIES = {"salute": 1.0, "knees_bent": 0.0}
