"""The server's side of its workers: who is here, how their slots are shared, and the jobs that they are given."""
