"""The machine, its processes and packages, and programs that run other programs."""
