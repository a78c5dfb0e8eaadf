"""Runs language.shader_test, for the models that this compiler serves."""
from harness import TESTS, finish
from support import run_scripts

run_scripts({"language": (TESTS / "hlsl-compiler/language.shader_test").read_text()})
finish()
