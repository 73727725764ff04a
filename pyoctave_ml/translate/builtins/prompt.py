"""Commands to the prompt, most of which a Python program has no need of."""

from pyoctave_ml.translate.builtins.table import Call, rule
from pyoctave_ml.translate.builtins.templates import without_escapes, word
from pyoctave_ml.translate.code import Code, Effect, Level, Result, called, listed
from pyoctave_ml.translate.conversions import count
from pyoctave_ml.translate.kinds import FLAG, NUMBER, TEXT


@rule("clc home format more fflush addpath rmpath pkg beep graphics_toolkit page_screen_output")
def nothing(call: Call, *arguments: Code) -> Effect:
    return Effect()


@rule("dbtype dbclear echo")
def for_the_debugger(call: Call, *arguments: Code) -> Effect:
    """These are about lines of Octave, which the translation does not have."""
    return Effect()


@rule("genpath")
def genpath(call: Call, folder: Code) -> Code:
    """It is only ever given to `addpath`, and Python finds functions by their imports."""
    return folder


@rule("clear clearvars")
def clear(call: Call, *names: Code) -> Effect:
    words = [each for each in map(word, names) if each not in ("-v", "-variables")]
    if not words or words[0] in ("all", "-all", "-a", "variables"):
        return Effect(clears=("*",))
    if not all(words) or any(each[0] == "-" for each in words):
        raise call.unsupported()
    return Effect(clears=tuple(words))


@rule("pause")
def pause(call: Call, *seconds: Code) -> Effect:
    if len(seconds) > 1 or any(map(word, seconds)):
        raise call.unsupported()
    return Effect((f"oc.pause({listed(seconds)})",))


@rule("input")
def input_(call: Call, prompt: Code, as_text: Code | None = None) -> Code:
    prompt = without_escapes(prompt) if word(prompt) else prompt
    if as_text or not call.outputs:
        return called("oc.ask", TEXT, prompt)
    return called("oc.ask_value", NUMBER, prompt)


@rule("tic")
def tic(call: Call) -> Result:
    return Code("time.perf_counter()", NUMBER) if call.outputs else Effect(("oc.tic()",))


@rule("toc")
def toc(call: Call, start: Code | None = None) -> Result:
    seconds = f"(time.perf_counter() - {start.atom})" if start else "oc.toc()"
    if call.outputs:
        return Code(seconds, NUMBER)
    return Effect((f'print("Elapsed time is", round({seconds}, 6), "seconds")',))


@rule("cputime time")
def clock(call: Call) -> Code:
    return Code("time.process_time()" if call.name == "cputime" else "time.time()", NUMBER)


@rule("ispc isunix ismac")
def system(call: Call) -> Code:
    tests = {"ispc": 'os.name == "nt"', "isunix": 'os.name == "posix"'}
    return Code(tests.get(call.name, 'sys.platform == "darwin"'), FLAG, Level.COMPARISON)


@rule("exit quit")
def exit_(call: Call, status: Code | None = None) -> Effect:
    return Effect((f"raise SystemExit({count(status) if status else ''})",))
