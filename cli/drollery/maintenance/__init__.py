"""Backup, restore and consistency checks. These bypass the gateway and access storage directly."""
