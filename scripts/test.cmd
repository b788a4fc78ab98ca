@echo off
rem Runs the tests, installing what they need the first time. Arguments go to pytest.
setlocal
if not defined PYTHON (
    set PYTHON=python
    py -c "" >nul 2>nul
    if not errorlevel 1 set PYTHON=py
)
"%PYTHON%" "%~dp0launch.py" test %*
exit /b %errorlevel%
