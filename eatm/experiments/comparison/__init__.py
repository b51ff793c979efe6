"""`compare`: a sweep's finished jobs as tables and plots."""
