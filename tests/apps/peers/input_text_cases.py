"""Each text input gives the same result however it was saved, or a message with the cause."""

import re
import unicodedata

import numpy as np
from flow_rig import succeed
from input_rig import call_on, take_outputs

DESIGN = """file,group,age,sex
0.h5,control,34.5,F
1.h5,patient,41.25,M
2.h5,control,29.5,M
3.h5,patient,55.75,F
4.h5,control,61.5,F
5.h5,patient,23.5,M
"""
HEAL = "heal --size 8,8,8 --ticks 2 "
CONFOUNDS = "correlate bold.h5 --atlas bold.h5:/atlas --confounds {} --regress motion24"


def with_commas(name):
    with open(name) as file:
        return re.sub("[ \t]", ",", file.read())


def make_tables():
    """Pairs of a command and its table, with commas and LF."""
    succeed("generate bold --shape 8,8,8,60 --networks 4 --motion 1 --confounds c.tsv -o bold.h5")
    succeed("generate dwi --shape 30,20,10 --directions 12 -o dwi.h5")
    for scan in range(6):
        succeed(f"correlate bold.h5 --atlas bold.h5:/atlas --detrend={scan + 1} -o {scan}.h5")
    np.savetxt("regions", np.random.default_rng(1).normal(size=(9, 3)), header="a b c", comments="")
    fibres = "fibres dwi.h5 --mask dwi.h5:/mask "
    return [
        (CONFOUNDS, with_commas("c.tsv")),
        ("import {}", with_commas("regions")),
        (fibres + "--grad {}", with_commas("dwi.b")),
        (fibres + "--bvals {} --bvecs dwi.bvecs", with_commas("dwi.bvals")),
        (fibres + "--bvals dwi.bvals --bvecs {}", with_commas("dwi.bvecs")),
        ("compare --design {} --contrast group --covariates age,sex", DESIGN),
        (HEAL + "--baseline {}", "chemical,level\ntnf,2.5\nil6,4\n"),
        (HEAL + "--observations {}", "hours,tnf,tnf_sd\n0.5,40.5,10\n1,25,8\n"),
    ]


def forms_of_text(text):
    yield text.replace("\n", "\r\n")
    yield text.replace("\n", "\r")
    yield "\ufeff" + text.rstrip()
    yield "\n" + text.replace("\n", "\n \n")
    yield text.replace("\n", "\u00a0\n", 2)


def forms_of_table(text):
    yield from forms_of_text(text)
    yield text.replace(",", "\t")
    yield re.sub(r"(\d)\.(\d)", r"\1,\2", text.replace(",", ";"))
    yield re.sub(r"[^,\n]+", r'"\g<0>"', text)
    first, rest = text.split("\n", 1)
    yield f"{first.upper()}\n{rest}"


def run_on(text, command, encoding="utf-8"):
    with open("in.txt", "w", encoding=encoding, newline="") as file:
        file.write(text)
    return call_on("in.txt", command)


def result_of(text, command):
    result = run_on(text, command)
    assert result.returncode == 0, (text, result)
    return take_outputs()


def assert_refused(text, command, words, encoding="utf-8"):
    result = run_on(text, command, encoding)
    assert result.returncode == 2 and words in result.stderr, result
    assert not take_outputs()


def test_tables():
    tables = make_tables()
    for command, text in tables:
        expected = result_of(text, command)
        assert expected
        for form in forms_of_table(text):
            assert result_of(form, command) == expected, (command, form)
        assert_refused(text, command, "UTF-8", encoding="utf-16")
    assert_refused(re.sub(r"\n0,", "\n1e200,", tables[0][1]), CONFOUNDS, "line 2: 1e+200 is too")
    assert_refused("tnf,il6\ninf,4\n", HEAL + "--baseline {}", '"inf" is not finite')
    assert_refused("hours,tnf\n0,1\n1,Inf\n", HEAL + "--observations {}", '"Inf" is not finite')


def test_levels_that_look_alike():
    make_tables()
    command = "compare --design {} --contrast group --covariates sex"
    expected = result_of(DESIGN, command)

    def design(first, second, other, form="NFC"):
        text = DESIGN.replace(",F", f",{first}", 1).replace(",F", f",{second}")
        text = text.replace(",M", f",{other}")
        return unicodedata.normalize(form, text) if form else text

    for word in "Zürich", "Việt", "мой", "がん", "남성":
        apart = unicodedata.normalize("NFD", word)
        assert_refused(design(word, apart, "M", None), command, "spell them alike")
    for word in "Ärztin", "Straße", "женский", "ασθενής":
        assert_refused(design(word, word.upper(), "M"), command, "spell them alike")
    for word, other in ("Muller", "Müller"), ("é", "è"), ("남", "여"), ("ж", "м"), ("कु", "ख"):
        for form in "NFC", "NFD":
            assert result_of(design(word, word, other, form), command).keys() == expected.keys()


def test_parameter_files():
    for command, text in [
        ("heal {}", "size = 8,8,8\nticks = 2\ntreatment = speech\n[tnf]\nbaseline = 1.5\n"),
        ("flow {}", "case = cavity\nsize = 8\nsteps = 2\nviscosity = 0.02\n"),
    ]:
        expected = result_of(text, command)
        assert result_of(re.sub(r".*\n$", "", text), command) != expected
        for form in *forms_of_text(text), text.upper(), text.replace(" ", "\t"):
            assert result_of(form, command) == expected, (command, form)
        assert_refused(text, command, "UTF-16", encoding="utf-16")
        assert_refused(text.replace(".", ","), command, "line")
