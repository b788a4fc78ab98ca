"""The slow imports, done once for all the commands that `forked.py` starts."""

import gc
from importlib import import_module

from PIL import Image

Image.init()
MODULES = """
    tests.forked glpend.jobs.render glpend.apps.explorer.explorer glpend.apps.window.window
    glpend.apps.terminal.terminal glpend.analysis.bifurcation.diagram
    glpend.analysis.lyapunov.spectrum glpend.analysis.resonance glpend.measure.pipeline
    glpend.measure.read.load glpend.export.video.writer glpend.export.figures.map
    glpend.export.figures.fit glpend.export.figures.bifurcation glpend.export.figures.lyapunov
    glpend.export.studies matplotlib.backends.backend_svg matplotlib.backends.backend_pdf
"""
for name in MODULES.split():
    import_module(name)
gc.freeze()  # each fork would otherwise copy all of this in its first garbage collection
