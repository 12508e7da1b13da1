"""What the commands need of the machine: files, processes, downloads and Chromium."""
