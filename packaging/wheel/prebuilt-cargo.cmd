@echo off
rem Answers maturin's request to build with the finished binary. packer/wheel.py says why.
if "%~1"=="rustc" type "%PREBUILT_MESSAGE%" & exit /b
cargo %*
