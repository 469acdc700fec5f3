"""CSV as people and spreadsheets save it."""
import csv
import gzip
import io
import random

import pytest

from datafiles import read_back, refusal, train, write
from driver import INPUTS, csv_rows, lcsweep

ROWS = ([[1.5, -2], [1234.5, 4], [0, 6]], [1, -1, 1])
PLAIN = "a,b,label\n1.5,-2,yes\n1234.5,4,no\n0,6,yes\n"
BODY = PLAIN.partition("\n")[2]


@pytest.mark.parametrize("text", [
    PLAIN, BODY, PLAIN.replace("no\n", "no\na,b,label\n"),
    "My data\n\n" + PLAIN, "My data,,\n,,\n" + PLAIN, "My data\n" + BODY, "sep=,\n" + PLAIN,
    "Source,lab\nRows,3\n\n" + PLAIN, '"Iris" data, cut down\n' + PLAIN, "sizes,,what\n" + PLAIN,
    "# one, two, three\n" + PLAIN + "# the end\n", "# " + PLAIN, PLAIN + ",,\n \n",
    PLAIN.replace("\n", ",\n"), "".join(f",{line}\n" for line in PLAIN.split()),
    PLAIN.replace(",", " , "), PLAIN.replace(",", "|"), PLAIN.replace(",", "  "),
    PLAIN.replace("-", "\u2212").replace("4,no", "\uff14,No"),
    "a;b;label\n1,5;-2;TRUE\n1.234,5;4;FALSE\n0;6;TRUE\n",
    "1,5;-2;1\n1\u00a0234,5;4;0\n0;6;1\n",
    "a;b;label\n1.5;-2;spam\n1'234.5;4;ham\n0;6;spam\n",
    'a,b,label\n"1,5",-2,+\n"1234,5",4,-\n0,6,+\n',
    'a,b,label\n1.5,-2,"y, ""sure"""\n"1,234.5",4,"n\no"\nfalse,6,"y, ""sure"""\n',
    "label,a,b\nyes,1.5,-2\nno,1234.5,4\nyes,0,6\n",
    "y,x1,x2\n1,1.5,-2\n0,1234.5,4\n1,0,6\n",
    "x,y,kind\n" + BODY, "400,410,class\n" + BODY, "0,1,2\n1.5,-2,1\n1234.5,4,0\n0,6,1\n",
    ",a,b,label\n0,1.5,-2,yes\n1,1234.5,4,no\n2,0,6,yes\n",
    ",0,1,2\n0,1.5,-2,1\n1,1234.5,4,0\n2,0,6,1\n",
    '"a"\t"b"\t"label"\n"1"\t1.5\t-2\t"yes"\n"2"\t1234.5\t4\t"no"\n"3"\t0\t6\t"yes"\n',
    "a,b,l\n1.5,-2,\u00c9t\u00e9\n1234.5,4,hiver\n0,6,e\u0301te\u0301\n"])
def test_everyday_forms(text):
    assert read_back(write(text)) == ROWS


@pytest.mark.parametrize("text, args", [
    ("id,kind,a,b\n7,yes,1.5,-2\n8,no,1234.5,4\n9,yes,0,6\n", "--label Kind --ignore id"),
    ("7,yes,1.5,x,-2\n8,no,1234.5,,4\n9,yes,0,y,6\n", "--label 2 --ignore 1,4"),
    ("n\tat\ta\tb\tc\n1\t9:30\t1.5\t-2\t1\n2\t9:45\t1234.5\t4\t0\n3\t9:50\t0\t6\t1\n",
     "--ignore n --ignore at"),
    ("2024-01-01 9:30,1.5,-2,1\n2024-01-02 9:30,1234.5,4,0\n2024-01-03 9:30,0,6,1\n", "--ignore 1"),
    ("#7 1.5 -2 1\n# a note\n#8 1234.5 4 0\n#9 0 6 1\n", "--ignore 1"),
    ("2019,2020,2021\n1.5,-2,1\n1234.5,4,0\n0,6,1\n", "--header true"),
    ("0,1,2\n1.5,-2,1\n1234.5,4,2\n0,6,1\n", "--header true --positive 1"),
    ("a,b,label\n,1,no\n1.5,-2,yes\n1234.5,4,no\n2,NA,no\n3,4,?\n5\n0,6,yes\n", "--missing drop")])
def test_keys(text, args):
    assert read_back(write(text), *args.split()) == ROWS


@pytest.mark.parametrize("text, wanted", [
    (PLAIN + "1,,no\n", [":5:", "column 2 ('b')", "missing=drop"]),
    (PLAIN + "1,2,\n", [":5:", "column 3 ('label')", "missing=drop"]),
    (PLAIN + "1,red,no\n", [":5:", "column 2 ('b')", "'red'", "onehot", "ignore"]),
    (PLAIN + "1,inf,no\n", [":5:", "'inf'"]), (PLAIN + "1,5%,no\n", ["line 5", "'5%'"]),
    (PLAIN + '1,"12,34,5",no\n', [":5:", "'12,34,5'"]),
    (PLAIN + "1,no\n", [":5:", "2 fields"]), (PLAIN + "1,2,3,no\n", [":5:", "4 fields"]),
    (PLAIN + '1,2,"no\n', [":5:", "never closed"]),
    ('a,label\n1,"two\nlines"\nx,b\n2,b\n', [":4:", "'x'"]),
    ("a,b,label\n1,5,2,5,yes\n3,5,4,5,no\n", [":2:", "5 fields"]),
    ("1.5x,-2,yes\n" + BODY, [":1:", "'1.5x'"]), ("NA,NA,yes\n" + BODY, [":1:", "missing"]),
    ("low,yes\n1,no\n2,yes\n", [":1:", "'low'", "header=true"]), (",,yes\n" + BODY, [":1:"]),
    ("a,b,label\ncm,kg,word\n" + BODY, [":2:", "'cm'"]),
    ("a\tlabel\n1,234\tyes\n5\tno\n", [":2:", "1234", "1.234", "decimal="]),
    ("a;label\n1.234;yes\n5;no\n", [":2:", "decimal="]),
    ("a;label\n1.5;yes\n2,5;no\n1,234;no\n", [":4:", "decimal="]),
    (PLAIN + '1,"\x1b[2Ja\nb",no\n', [":5:", "' [2Ja b'"]), ("a,b,label\n", ["no rows"])])
def test_faults_are_named(text, wanted):
    message = refusal(write(text))
    assert all(part in message for part in wanted), message


def test_faults_of_keys():
    path = write(PLAIN)
    assert "Did you mean 'label'" in refusal(path, "--label", "lable")
    assert "not among the 3" in refusal(path, "--ignore", "4")
    assert "another key" in refusal(path, "--label", "a", "--ignore", "a")
    assert "no features" in refusal(path, "--ignore", "a,b")
    assert "change decimal" in refusal(path, "--decimal", "comma")
    assert "2 of that name" in refusal(write("a,a,label\n" + BODY), "--ignore", "a")
    assert "leaves none" in refusal(write("a,b,label\n1,,x\n2,,y\n"), "--missing", "drop")
    assert "sum up" in refusal(write("id,a,y\n1,2,0\n2,3,1\nTotal,5,1\n"), "--ignore", "id")
    assert "limit of 1000000;" in refusal(write("1," * 1_000_000 + "1\n"))


def test_thousands_or_decimals():
    def column(text, *args):
        return [row[0] for row in read_back(write(text), *args)[0]]

    assert column("1,234;a\n5;b\n") == column("1.234,a\n5,b\n") == [1.234, 5]
    assert column("1.234;a\n5,5;b\n") == column("1,234\ta\n5.5\tb\n") == [1234, 5.5]
    assert column("1.234;0,5;a\n5;1;b\n") == [1234, 5]
    assert column("1.234;a\n5;b\n", "--decimal=comma") == [1234, 5]
    assert column("1,234\ta\n0,125\tb\n") == [1.234, 0.125]
    assert column("1,234,567\ta\n1,234\tb\n") == [1234567, 1234]


def test_every_choice_is_told():
    text = "Title\nid,a,c,outcome\n1,2,red,spam\n2,,red,ham\n3,4,Red,ham\n"
    notes = lcsweep("train", write(text), "--learner=sgd", "--missing=drop", "--onehot=c").stderr
    for part in ["above line 2", "label is column 4 ('outcome')", "dropped 1 of 3 rows",
                 "'spam' is +1", "'Red' and 'red'"]:
        assert part in notes


def test_onehot_levels_are_sorted_and_numbers_have_one_spelling():
    path = write("c,n,x,label\nred,10,1,a\nblue,2,2,b\nred,2.0,3,a\n")
    assert read_back(path, "--onehot", "c,n")[0] == [[0, 1, 0, 1, 1], [1, 0, 1, 0, 2],
                                                     [0, 1, 1, 0, 3]]
    assert read_back(path, "--onehot", "*")[0][0] == [0, 1, 10, 1]
    for header in ("", "cap,stem,edible\n"):
        path = write(header + "x,s,p\nb,s,e\nx,t,p\n")
        assert read_back(path, "--onehot", "*") == ([[0, 1, 1, 0], [1, 0, 1, 0], [0, 1, 0, 1]],
                                                    [1, -1, 1])


def test_columns_of_later_files_are_matched_by_name():
    model = train(write(PLAIN), "-o", "model")
    wanted = pytest.approx([3.5 * model["w"][0] + 7 * model["w"][1] + model["b"]])
    for text in ["B;note;label;A\n7;hello;no;3,5\n", "b,a\n7,3.5\n", "3.5,7,no\n", "3.5\t7\n",
                 "a,b,label\n3.5,7,\n", "3.5,7,\n"]:
        rows = csv_rows("predict", "model", write(text, "later"), "--csv")
        assert [float(row["score"]) for row in rows] == wanted
    swapped = write("label,b,a\nyes,-2,1.5\nno,4,1234.5\nyes,6,0\n", "test")
    assert train("data", "--test", swapped)["accuracy"] == model["train_accuracy"]
    for text, part in [("a,label\n1,no\n", "lacks the training file's column 'b'"),
                       ("a,b\n1,2\n", "column 'label'"), ("1,2,3,no\n", "has 4 columns"),
                       ("a,b,a,label\n1,2,3,no\n", "more than one"), ("1 1:2\n", "one format")]:
        assert part in refusal("data", "--test", write(text, "test"))


def test_short_later_files_lose_no_row_and_split_no_number():
    for header in ("", "cap,stem,edible\n"):
        train(write(header + "x,s,p\nb,s,e\nx,t,p\n"), "--onehot", "*", "-o", "model")
        for text in ("x,t\nb,s\n", header + "x,t,p\nb,s,e\n"):
            assert lcsweep("predict", "model", "-", input=text).stdout == "p\ne\n"
    train(write("x;label\n0,5;a\n-1;b\n"), "-o", "model")
    assert "set separator" in lcsweep("predict", "model", "-", input="x\n0,5\n", status=2).stderr


def test_same_numbers_give_the_same_bits_as_libsvm_and_in_any_locale():
    path = write("2;0;0,5;1\n-2;1;0;-1\n1,5;-1;0;1\n-1;0;-0,25;-1\n")
    assert train(path, env={"LC_ALL": "de_DE.UTF-8"})["w"] == train(INPUTS / "base.svm")["w"]


def spell(number, mark, group):
    return f"{number:,}".replace(",", "G").replace(".", mark).replace("G", group)


def random_file(rng):
    """Rows, labels, a file that holds them in some dialect, and the options that it needs."""
    width, separator, mark = rng.randint(1, 6), rng.choice(",;\t"), rng.choice(".,")
    group = rng.choice(["", "", "\u00a0", ".,"[mark == "."]])
    rows = [[round(rng.gauss(0, 1) * 10**rng.randint(0, 6), rng.choice([None, 1, 3, 6]))
             for _ in range(width)] for _ in range(rng.randint(2, 200))]
    rows[-1][0] = 0.25  # shows which mark is the decimal one
    labels = [1, -1] + [rng.choice([1, -1]) for _ in rows[2:]]
    names = rng.choice([("1", "0"), ("Yes", "no"), ("TRUE", "FALSE"), ("spam", "ham"),
                        ("z\u00e4h; \"1\"", "weich, 2"), ("+1", "-1")])
    place, named, numbered = rng.randint(0, width), rng.random() < 0.7, rng.random() < 0.3
    table = [[f"gr\u00f6\u00dfe {j}" for j in range(width)]] * named + [
        [spell(x, mark, group) for x in row] for row in rows]
    words = ["Outcome"] * named + [names[label < 0] for label in labels]
    table = [[f"#{i}"] * numbered + cells[:place] + [word] + cells[place:]
             for i, (cells, word) in enumerate(zip(table, words))]
    empty = [""] * rng.choice([0, len(table[0])])
    table.insert(rng.randint(1, len(table)), empty)
    table[:0] = rng.choice([[], [["Survey 2024"] + empty[1:], empty]])
    text = io.StringIO()
    csv.writer(text, delimiter=separator, lineterminator=rng.choice(["\n", "\r\n", "\r"]),
               quoting=rng.choice([csv.QUOTE_MINIMAL, csv.QUOTE_ALL])).writerows(table)
    encoding = rng.choice(["utf-8", "utf-8-sig", "utf-16", "cp1252"])
    content = text.getvalue().encode(encoding)
    label = "outcome" if named and rng.random() < 0.5 else place + numbered + 1
    args = ["--label", label] * (place < width) + ["--ignore", 1] * numbered
    args += ["--encoding", encoding] * (encoding == "cp1252")
    return rows, labels, rng.choice([bytes, gzip.compress])(content), args


@pytest.mark.parametrize("seed", range(100))
def test_random_dialects_read_back(seed):
    rows, labels, content, args = random_file(random.Random(seed))
    assert read_back(write(content), *args) == (rows, labels)
