"""Ensembles: many pendulums from one scene, integrated together on a GPU or the CPU."""
