"""What is made from finished oracles: files, circuits for a device, and a plot of costs."""
