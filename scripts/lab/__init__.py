"""Drives a real Kubernetes control plane on loopback, to hold the models to it."""
