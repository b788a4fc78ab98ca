"""The main window, which shows a running pendulum and has mouse handling and a control panel."""

from glpend.platforms.graphics import choose_glfw_library

choose_glfw_library()
