"""What a snapshot holds: configs, the files that they cover, and what two snapshots differ in."""
