"""Random points that meet a problem's assumptions."""
