"""Every provider's way of counting a call, read into one."""
