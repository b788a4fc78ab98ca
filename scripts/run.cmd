@echo off
rem Runs glpend with the given arguments, installing what it needs the first time.
setlocal
if not defined PYTHON (
    set PYTHON=python
    py -c "" >nul 2>nul
    if not errorlevel 1 set PYTHON=py
)
"%PYTHON%" "%~dp0launch.py" run %*
exit /b %errorlevel%
