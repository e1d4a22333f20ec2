"""The fault-tolerant circuits that oracles are made of: lookups, multiplexers and rotations by a register."""
