"""What the compiler knows of each device."""
