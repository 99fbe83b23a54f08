"""Child processes: `child` starts one, `parent` is that process's own end, and `supervisor` keeps one running."""
