"""The slow imports, done once for all the commands that `forked.py` starts."""

import gc
from importlib import import_module

import pyglet
from PIL import Image

pyglet.options.shadow_window = False  # as glpend sets it, or the import would need a display
Image.init()
for name in (
    *("tests.forked", "glpend.apps.headless", "glpend.apps.explorer", "glpend.apps.window"),
    *("glpend.apps.terminal", "glpend.analysis.bifurcation", "glpend.analysis.lyapunov"),
    *("glpend.analysis.resonance", "glpend.measure.fitting", "glpend.measure.sheets"),
    *("glpend.export.video", "glpend.export.map_figure", "glpend.export.fit_figure"),
    *("glpend.export.section_figures", "glpend.export.study_figures", "glpend.export.studies"),
    *("matplotlib.backends.backend_svg", "matplotlib.backends.backend_pdf"),
    *("moderngl_window.context.base", "pyglet.gl", "pyglet.window.xlib"),
):
    import_module(name)
gc.freeze()  # or each fork would copy all of it, in its first collection
