"""Runs the scripts that only this compiler reads, for the models that it serves. Their shaders are model-written."""
from harness import TESTS, finish
from support import run_scripts

run_scripts({path.stem: path.read_text() for path in (TESTS / "hlsl-compiler/scripts").glob("*.shader_test")})
finish()
