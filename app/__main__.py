import multiprocessing

from .cli import main

if __name__ == "__main__":
    multiprocessing.freeze_support()  # a frozen application is also its own workers
    main(prog_name="bonescope")
