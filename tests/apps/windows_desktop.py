"""The few commands of xdotool that the tests use, done on Windows with real input events."""

import ctypes
import time
from ctypes import wintypes

import numpy as np
from PIL import ImageGrab

USER = ctypes.WinDLL("user32")
USER.SetProcessDPIAware()

MODIFIERS = {"shift": 0xA0, "ctrl": 0xA2, "alt": 0xA4, "super": 0x5B}
EXTENDED = {"Left": 0x25, "Up": 0x26, "Right": 0x27, "Down": 0x28, "super": 0x5B}
KEYS = MODIFIERS | EXTENDED | {"Escape": 0x1B, "Return": 0x0D, "F11": 0x7A}
CHARACTERS = {"space": " ", "period": ".", "comma": ",", "bracketright": "]"}
BUTTONS = {"1": 0x2, "3": 0x8}  # the flag for a press; twice that is a release


def window():
    found = []

    @ctypes.WINFUNCTYPE(ctypes.c_int, wintypes.HWND, wintypes.LPARAM)
    def visit(handle, _):
        title, kind = ctypes.create_unicode_buffer(300), ctypes.create_unicode_buffer(300)
        USER.GetWindowTextW(wintypes.HWND(handle), title, 300)
        USER.GetClassNameW(wintypes.HWND(handle), kind, 300)
        is_ours = kind.value == "GLFW30" and title.value.endswith("glpend")
        if is_ours and USER.IsWindowVisible(wintypes.HWND(handle)):
            found.append(handle)
        return True

    USER.EnumWindows(visit, 0)
    return wintypes.HWND(found[0] if found else None)


def boxes():
    """Return the window's frame and its drawing area, each as (left, top, right, bottom)."""
    frame, area, corner = wintypes.RECT(), wintypes.RECT(), wintypes.POINT()
    USER.GetWindowRect(window(), ctypes.byref(frame))
    USER.GetClientRect(window(), ctypes.byref(area))
    USER.ClientToScreen(window(), ctypes.byref(corner))
    inner = corner.x, corner.y, corner.x + area.right, corner.y + area.bottom
    return np.array([frame.left, frame.top, frame.right, frame.bottom]), np.array(inner)


def screen():
    """Return the window's drawing area, at the top left of a black screen like Xvfb's."""
    box = boxes()[1]
    width, height = box[2:] - box[:2]
    pixels = np.zeros((max(height, 768), max(width, 1024), 3), np.uint8)
    if width and height:
        pixels[:height, :width] = ImageGrab.grab(tuple(box.tolist()))
    return pixels


def screen_size():
    """Return the largest drawing area that fits on the screen, with the frame around it."""
    frame, area = boxes()
    margins = (frame - area)[2:] - (frame - area)[:2]
    return np.array([USER.GetSystemMetrics(0), USER.GetSystemMetrics(1)]) - margins


def settle():
    """Wait for the window to read its input. Wine may otherwise reorder Shift and mouse moves."""
    USER.SendMessageTimeoutW(window(), 0, 0, 0, 0, 60_000, None)
    time.sleep(0.05)


def set_key(name, is_down):
    if name == "shift":
        settle()
    code = KEYS.get(name) or USER.VkKeyScanW(ord(CHARACTERS.get(name, name))) & 0xFF
    USER.keybd_event(code, USER.MapVirtualKeyW(code, 0), (name in EXTENDED) | 2 * (not is_down), 0)


def press(*names):
    for name in names:
        set_key(name, True)
    for name in reversed(names):
        set_key(name, False)


def xdotool(*arguments):
    words = list(arguments)
    while words:
        match words:
            case ["search", *_]:
                return str(window().value)
            case ["windowmove", _, x, y, *words]:
                frame, area = boxes()
                corner = frame[:2] - area[:2] + [int(x), int(y)]
                USER.SetWindowPos(window(), None, *corner.tolist(), 0, 0, 0x1)
            case ["windowsize", _, width, height, *words]:
                frame, area = boxes()
                size = np.diff((frame - area).reshape(2, 2).T)[:, 0] + [int(width), int(height)]
                USER.SetWindowPos(window(), None, 0, 0, *size.tolist(), 0x2)
            case ["windowfocus", "--sync", _, *words]:
                press("alt")  # Windows lets only the sender of the last input move the focus
                USER.SetForegroundWindow(window())
            case ["mousemove", x, y, *words]:
                left, top = boxes()[1][:2].tolist()
                USER.SetCursorPos(left + int(x), top + int(y))
                USER.mouse_event(0x1, 0, 0, 0, 0)  # puts the move in order with the next event
                settle()
            case ["click", "--repeat", count, button, *rest]:
                words = ["click", button] * int(count) + rest
            case ["click", "4", *words]:
                USER.mouse_event(0x800, 0, 0, 120, 0)
            case ["click", button, *rest]:
                words = ["mousedown", button, "mouseup", button, *rest]
            case ["mousedown" | "mouseup" as action, button, *words]:
                USER.mouse_event(BUTTONS[button] * (1 + (action == "mouseup")), 0, 0, 0, 0)
            case ["keydown" | "keyup" as action, name, *words]:
                set_key(name, action == "keydown")
            case ["sleep", seconds, *words]:
                time.sleep(float(seconds))
            case ["type", "--", text, *words]:
                for character in text:
                    if USER.VkKeyScanW(ord(character)) >> 8:  # Wine may let go of a sent Shift
                        USER.keybd_event(0, ord(character), 0x4, 0)
                        USER.keybd_event(0, ord(character), 0x6, 0)
                    else:
                        press(character)
            case ["key", *words]:
                pass
            case [name, *words]:
                press(*name.split("+"))
    return ""
