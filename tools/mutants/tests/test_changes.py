"""What is changed in a C file, and what is left alone."""

import sys
import unittest
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))

from changes import changes_of, surroundings

SOURCE = """\
#define MOST (1 + 2)
enum {
    LIMIT = 0x10
};

/* 1 < 2 */
static int count(const char *text, int *total) {
    int left = 0;
    if (!text ||
        *total >= LIMIT) {
        return left;
    }
    note("a < b; true", text,
         total);
    *total += left;
    return left;
}
"""


def changed_lines(path: str, kind: str) -> list[str]:
    return [
        change.applied_to(SOURCE).split("\n")[change.line - 1].strip()
        for change in changes_of(path, SOURCE)
        if change.kind == kind
    ]


class Changes(unittest.TestCase):
    def test_operators_change_only_in_code(self) -> None:
        self.assertEqual(changed_lines("a.c", "relation"), ["*total > LIMIT) {"])
        self.assertEqual(changed_lines("a.c", "logic"), ["if (!text &&"])
        self.assertEqual(changed_lines("a.c", "not"), ["if (text ||"])
        self.assertEqual(changed_lines("a.c", "negate"), ["if (!(!text ||"])
        self.assertEqual(changed_lines("a.c", "arithmetic"), ["*total -= left;"])
        self.assertEqual(changed_lines("a.c", "truth"), [])

    def test_a_header_keeps_its_types(self) -> None:
        self.assertEqual(changed_lines("a.c", "more"), ["LIMIT = 0x11", "int left = 1;"])
        self.assertEqual(changed_lines("a.c", "less"), ["LIMIT = 0xf"])
        self.assertEqual(changed_lines("a.h", "more"), ["int left = 1;"])

    def test_declarations_and_the_last_return_are_not_deleted(self) -> None:
        lines = [change.line for change in changes_of("a.c", SOURCE) if change.kind == "delete"]
        self.assertEqual(lines, [11, 13, 15])

    def test_each_change_has_its_own_name_and_moves_no_line(self) -> None:
        changes = changes_of("a.c", SOURCE)
        self.assertEqual(len({change.name for change in changes}), len(changes))
        for change in changes:
            self.assertEqual(change.applied_to(SOURCE).count("\n"), SOURCE.count("\n"))

    def test_a_change_knows_its_statement_and_its_function(self) -> None:
        [change] = (each for each in changes_of("a.c", SOURCE) if each.kind == "relation")
        self.assertEqual(surroundings(change, SOURCE), [range(9, 11), range(5, 18)])


if __name__ == "__main__":
    unittest.main()
