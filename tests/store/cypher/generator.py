"""Seeded random queries, each with one right answer: none depends on an order that Cypher leaves open."""

import random
from itertools import count

PARAMETERS = {"text": "t3", "number": 2, "fraction": 0.5, "texts": ["t1", "r", None], "nothing": None}
LITERALS = {
    "text": [
        *("''", "'t1'", "'t3'", "'r'", "'T'", "'1'", "'-2.5'", "' a b '", "'a,,b,'", "'true'", "'proposed'"),
        *(
            "'Éclair'",
            "'Straße 🙂'",
            "'\\uFF21'",
            "'İǅΣ'",
            "'a\\nb\\n'",
            "'\\u00a0x\\u2003'",
            '"it\'s"',
            "$text",
        ),
    ],
    "int": ["0", "1", "2", "3", "-1", "-7", "10", "$number"],
    "float": ["0.5", "2.5", "-2.5", "2.0", "0.125", "1.005", "1e-4", "12345678.9", "-0.25", "$fraction"],
    "bool": ["true", "false"],
    "texts": ["[]", "['t1', 't2', 'r']", "['t1', null]", "$texts"],
    "ints": ["[]", "[1, 2, 3]", "[2, null, 0]", "[3, 3]"],
    "any": ["null", "$nothing", "{a: 1, b: 'x'}", "{a: null}", "[1, 'a', true, null]", "[[1], [1.0]]"],
}
REGEXES = [
    *(
        "t.*",
        "(?i)T[0-9]+",
        "(?iu)éCLAIR",
        "(?i)éclair",
        ".*\\\\s.*",
        "\\\\w+",
        "[^t].*|t1",
        "t\\\\d{2}",
        "^t1$",
    ),
    *("(?s)a.b.", "a.b.", "(?s).*b$.?", ".*\\\\ba\\\\b.*", "(?!t1).*", "\\d+", "[\\\\w ]+.", "", ".{6,8}?"),
]
# `<kind>` is any expression of that kind. `<x:kind>` is one in which `x` is an item of a list.
FORMS = {
    "text": """<node>.name; <node>.name; <node>.definition; <node>.status; <node>.key; <node>.Name
        <node>['folded']
        <rel>.source; type(<rel>); labels(<node>)[0]; (<text> + <text>); (<text> + <int>); (<float> + <text>)
        toLower(<text>); toUpper(<text>); lower(<text>); upper(<text>); trim(<text>); ltrim(<text>)
        rtrim(<text>)
        reverse(<text>); left(<text>, <int>); right(<text>, <int>); substring(<text>, <int>)
        substring(<text>, <int>, <int>); replace(<text>, <text>, <text>); toString(<int>); toString(<float>)
        toString(<bool>); <texts>[<int>]; head(<texts>); last(<texts>)
        (<text> || <text>); nullIf(<text>, <text>); CASE <text> WHEN <text>, <text> THEN <text> END
        reduce(total = <text>, x IN <texts> | total + <text:text>)""",
    "int": """<node>.depth; <node>.depth; <node>.frequency; <rel>.support; <rel>.count; <node>.position
        size(<text>); size(<texts>)
        size(<ints>); size(keys(<node>)); size(keys(<rel>)); length(<path>); size(<rels>); (<int> + <int>)
        (<int> - <int> * <int>); (<int> / <int>); (<int> % <int>); (-(<int>)); abs(<int>); sign(<float>)
        toInteger(<float>); toInteger(<text>); toInteger(<bool>); <ints>[<int>]; COUNT { <pattern> }
        char_length(<text>); COUNT { <subquery> }; size([<pattern> | 1])
        reduce(total = 0, x IN <ints> | total * 2 + <int:int>)""",
    "float": """<rel>.score; <rel>.score; <node>.coherence; (<float> + <int>); (<float> * <float>)
        (<int> / <float>)
        (<float> % <int>); (<int> ^ 2); (-2 ^ <int> ^ 2); (<int> - <float>); round(<float>)
        round(<float>, <int>)
        round(<int>); round(<float>, 1, 'HALF_EVEN'); round(<float>, 0, 'UP'); ceil(<float>); floor(<float>)
        ceil(<int>); abs(<float>); sqrt(<int>); toFloat(<int>); toFloat(<text>); pi(); e()""",
    "bool": """(<text> <comparison> <text>); (<int> <comparison> <int>); (<int> <comparison> <float>)
        (<any> <comparison> <any>); (<any> = <any>); (<int> < <int> <= <int>); (<node> = <node>)
        (<node> <> <node>)
        (<rel> = <rel>); (<texts> = <texts>); (<any> IS NULL); (<node> IS NOT NULL); (<path> IS NULL)
        (<text> STARTS WITH <text>); (<text> ENDS WITH <text>); (<text> CONTAINS <text>); (<text> =~ <regex>)
        (<text> IN <texts>); (<any> IN [<any>, <any>]); (<node> IN <nodes>); (<int> IN <ints>); (NOT <bool>)
        (<bool> AND <bool>); (<bool> OR <bool>); (<bool> XOR <bool>); (NOT <bool> OR <bool> AND <bool>)
        (<node>:Term); (<node>:Topic|Document); (<node>:!Term); <node>.invented; isEmpty(<texts>)
        isEmpty(<text>)
        toBoolean(<text>); toBoolean(<int>); EXISTS { <pattern> }; EXISTS { <subquery> }; (NOT <bare pattern>)
        exists(<bare pattern>); <quantifier>(x IN <ints> WHERE <bool:int>)
        <quantifier>(x IN <nodes> WHERE <bool:node>)
        <quantifier>(x IN <texts> WHERE <bool:text>); <quantifier>(x IN <rels> WHERE <bool:rel>)""",
    "texts": """<node>.alt_names; <rel>.evidence; labels(<node>); [<text>, <text>]; split(<text>, <text>)
        (<texts> + <texts>); (<texts> + <text>); (<text> + <texts>); tail(<texts>); reverse(<texts>)
        <texts>[<int>..<int>]; <texts>[..<int>]; [x IN <nodes> | <text:node>]; [x IN <rels> | <text:rel>]
        (<texts> || <texts>); [x IN <texts> WHERE <bool:text>]; COLLECT { <sorted texts> }""",
    "ints": """range(<int>, <int>); range(<int>, <int>, <int>); [<int>, <int>]; <ints>[<int>..]
        [x IN <ints> WHERE <bool:int> | <int:int>]; [x IN <nodes> | <int:node>]""",
    "nodes": "nodes(<path>); [<node>, <node>]",
    "rels": "relationships(<path>)",
    "node": "startNode(<rel>); endNode(<rel>); last(<nodes>)",
    "rel": "head(<rels>)",
    "any": """<text>; <int>; <float>; <bool>; <texts>; <ints>; <node>; <rel>; <path>; <map>; [<any>, <any>]
        coalesce(<any>, <any>); (<any> + <any>); {a: <any>}.a; log(<float>); log10(<int>); exp(<int>)""",
    "map": "properties(<node>); properties(<rel>); {a: <any>, `b c`: <any>}",
}
CHOICES = {
    "comparison": ["=", "<>", "<", "<=", ">", ">="],
    "quantifier": ["all", "any", "none", "single"],
    "regex": [f"'{regex}'" for regex in REGEXES],
}
# The kind of an aggregate, and its forms. A collected list is only measured, since its order is open.
AGGREGATES = {
    "int": """count(*); count(<any>); count(DISTINCT <node>); count(DISTINCT <any>); sum(<int>)
        sum(DISTINCT <int>)
        min(<int>); max(<int>); min(length(<path>)); min(size(<rels>)); size(collect(<text>))
        size(collect(DISTINCT <texts>)); count(*) * 2 + count(<text>); percentileDisc(<int>, 0.5)""",
    "text": "min(<text>); max(<text>)",
    "texts": "max(<texts>)",
    "inexact": """avg(<int>); avg(<float>); sum(<float>); stDev(<int>); stDevP(<float>)
        percentileCont(<float>, 0.3)""",
}
SORTABLE = ("text", "int", "bool", "texts", "ints")
LABELS = ["", "", "", ":Term", ":Term", ":Term", ":Taxograph", ":Topic", ":Document", ":Taxonomy", ":Nothing"]
LINKS = [
    *[":IS_A"] * 8,
    *(":CANDIDATE_IS_A", ":IS_A|CANDIDATE_IS_A", ":SUBTOPIC_OF", ":MENTIONS", ":ABOUT|IN_TOPIC", ":HAS_TERM"),
    *(":HAS_DOCUMENT", ":RELATED_TO|REPLACED_BY", ":HAS_NOTE|HAS_MAPPING", ""),
]
CONDITIONS = [
    "{name: 't3'}",
    "{name: 'r'}",
    "{name: $text}",
    "{depth: 1}",
    "{folded: 'éclair'}",
    "{name: 'doc1'}",
]


def _forms(text):
    return [form.strip() for line in text.splitlines() for form in line.split("; ")]


class Generator:
    def __init__(self, seed):
        self.random, self._numbers = random.Random(seed), count()

    def query(self):
        """Its text, and whether its rows have one right order."""
        scope, clauses = {}, []
        for _ in range(self.random.choice([0, 1, 1, 1, 1, 2, 2, 3])):
            clause, scope = self._clause(scope)
            clauses.append(clause)
        last, _, ordered = self._projection("RETURN", scope)
        text = " ".join([*clauses, last])
        if self._chance(0.05):
            return f"{text} {self.random.choice(['UNION', 'UNION ALL'])} {text}", False
        return text, ordered

    def _chance(self, probability):
        return self.random.random() < probability

    def _name(self):
        return f"v{next(self._numbers)}"

    def _clause(self, scope):
        roll = self.random.random()
        if roll < 0.6 or not scope:
            return self._match(scope, "OPTIONAL MATCH" if self._chance(0.4 if scope else 0.05) else "MATCH")
        if roll < 0.7:
            kind = self.random.choice(["text", "int", "node"])
            return f"UNWIND {self._expression(kind + 's', scope, 2)} AS {(name := self._name())}", scope | {
                name: kind
            }
        if roll < 0.8:
            match, inner = self._match(scope, "MATCH")
            returned, columns, _ = self._projection("RETURN", inner)
            start = self.random.choice(["CALL (*) {", f"CALL {{ WITH {', '.join(scope)}"])
            return f"{start} {match} {returned} }}", scope | columns
        text, columns, _ = self._projection("WITH", scope)
        return text + self._where(columns, 0.4), columns

    def _where(self, scope, probability, depth=2):
        return f" WHERE {self._expression('bool', scope, depth)}" if self._chance(probability) else ""

    def _match(self, scope, keyword, depth=2):
        inner = dict(scope)
        if self._chance(0.05):  # Only the length is the same for each of several shortest paths.
            first, second, path, length = (self._name() for _ in range(4))
            function = self.random.choice(["shortestPath", "allShortestPaths"])
            link = self.random.choice(["-[:IS_A*]-", "-[:IS_A*0..]->", "<-[:IS_A|CANDIDATE_IS_A*..2]-"])
            inner |= {first: "node", second: "node"}
            text = (
                f"MATCH ({first}:Term {{depth: 1}}), ({second}:Term) WHERE {first} <> {second} "
                f"{keyword} {path} = {function}(({first}){link}({second})) "
                f"WITH {', '.join(inner)}, length({path}) AS {length}"
            )
            return text, inner | {length: "int"}
        quantified = self._chance(0.15)
        patterns = [self._pattern(inner, quantified=quantified) for _ in range(1 + self._chance(0.1))]
        if self._chance(0.25):
            inner[path := self._name()] = "path"
            patterns[0] = f"{path} = {patterns[0]}"
        return f"{keyword} {', '.join(patterns)}{self._where(inner, 0.4, depth)}", inner

    def _pattern(self, scope, *, declares=True, quantified=False, least=0):
        text = self._node(scope, declares, 0.9)
        for _ in range(max(least, self.random.choice([0, 1, 1, 1, 1, 2]))):
            text += self._relationship(scope, declares, quantified) + self._node(scope, declares, 0.1)
        return text

    def _node(self, scope, declares, reuse):
        if (nodes := [name for name, kind in scope.items() if kind == "node"]) and self._chance(reuse):
            return f"({self.random.choice(nodes)}{':Term' * self._chance(0.1)})"
        name = self._name() if declares and self._chance(0.85) else ""
        scope |= {name: "node"} if name else {}
        label = self.random.choice(LABELS if self._chance(0.3) else ["", "", "", ":Term"])
        return f"({name}{label} {self.random.choice(CONDITIONS) * self._chance(0.1)})"

    def _relationship(self, scope, declares, quantified):
        link, (left, right) = (
            self.random.choice(LINKS),
            self.random.choice([("", ">"), ("<", "")] * 2 + [("", "")]),
        )
        lengths = {"*1..2": "{1,2}", "*0..1": "{0,1}", "*2": "{2}"}
        if left + right and link:
            lengths |= {"*": "+", "*0..": "*", "*2..": "{2,}", "*..3": "{1,3}"}
        length = self.random.choice(list(lengths)) if link and self._chance(0.4) else ""
        name = self._name() if declares and self._chance(0.3) else ""
        scope |= {name: "rels" if length else "rel"} if name else {}
        condition = " {status: 'proposed'}" * self._chance(0.07)
        if quantified and length:
            return f"{left}-[{name}{link}{condition}]-{right}{lengths[length]}"
        return f"{left}-[{name}{link}{length}{condition}]-{right}"

    def _projection(self, keyword, scope):
        items = {}
        groups = self._chance(0.4)
        for _ in range(self.random.randint(1 - groups, 3 - groups)):
            kind = self.random.choice([*SORTABLE, "text", "int", "node", "float", "any", *scope.values()])
            items[self._name()] = kind, self._expression(kind, scope, self.random.choice([0, 1, 1, 2, 3]))
        merges = groups or self._chance(0.3)
        if merges:  # Which of 1 and 1.0 stands for both is open.
            items = {name: item for name, item in items.items() if item[0] not in ("any", "float")}
        for _ in range(self.random.randint(1, 2) if groups or not items else 0):
            kind = self.random.choice(["int", "int", *AGGREGATES])
            items[self._name()] = kind, self._fill(self.random.choice(_forms(AGGREGATES[kind])), scope, 1)
        if keyword == "WITH":
            items = {name: item for name, item in items.items() if item[0] != "inexact"} or {
                "one": ("int", "1")
            }
        listed = ", ".join(f"{value} AS {name}" for name, (_, value) in items.items())
        text = f"{keyword} {'DISTINCT ' * (merges and not groups)}{listed}"
        ordered = all(kind in SORTABLE for kind, _ in items.values()) and self._chance(0.6)
        if ordered:
            text += " ORDER BY " + ", ".join(name + " DESC" * self._chance(0.4) for name in items)
            text += " SKIP 1" * self._chance(
                0.2
            ) + f" LIMIT {self.random.choice([1, 3, '$number'])}" * self._chance(0.5)
        return text, {name: kind for name, (kind, _) in items.items() if kind != "inexact"}, ordered

    def _expression(self, kind, scope, depth):
        names = [name for name, each in scope.items() if each == kind]
        if kind in CHOICES:
            return self.random.choice(CHOICES[kind])
        if kind in ("pattern", "bare pattern", "subquery", "sorted texts"):
            return self._subquery(kind, scope, depth)
        if names and (depth <= 0 or self._chance(0.9 if kind in ("node", "rel", "path", "rels") else 0.4)):
            return self.random.choice(names)
        forms = [form for form in _forms(FORMS.get(kind, "")) if self._can_fill(form, scope)]
        if depth <= 0 or not forms or (kind in LITERALS and self._chance(0.1)):
            near = [form for form in forms if form.startswith(("<node>.", "<rel>."))]
            if near and self._chance(0.6):
                return self._fill(self.random.choice(near), scope, 0)
            return "null" if self._chance(0.04) else self.random.choice(LITERALS.get(kind, ["null"]))
        if self._chance(0.1):
            forms = [f"coalesce(<{kind}>, <{kind}>)", f"CASE WHEN <bool> THEN <{kind}> ELSE <{kind}> END"]
            forms += [f"CASE <int> WHEN <int> THEN <{kind}> WHEN null THEN <{kind}> END"]
        elif kind == "map" and (nodes := [name for name, each in scope.items() if each == "node"]):
            forms += [
                f"{self.random.choice(nodes)} {{{part}}}" for part in (".name, .uri, a: <any>", ".*, name: 1")
            ]
        return self._fill(self.random.choice(forms), scope, depth - 1)

    def _can_fill(self, form, scope):
        has = set(scope.values())
        needs = {"<node": {"node"}, "<rel>": {"rel"}, "<path>": {"path"}, "<rels>": {"rels", "path"}}
        return all(has & kinds for slot, kinds in (needs | {"pattern>": {"node"}}).items() if slot in form)

    def _subquery(self, kind, scope, depth):
        inner = dict(scope)
        if kind == "bare pattern":
            return self._pattern(inner, declares=False, least=1)
        if kind == "pattern":
            return self._pattern(inner, least=1) + self._where(inner, 0.4, depth)
        text = f"MATCH {self._pattern(inner)}{self._where(inner, 0.3, depth)}"
        if kind == "subquery":
            return (
                f"{text} {self._projection('RETURN', {k: v for k, v in inner.items() if k not in scope})[0]}"
            )
        name = self._name()
        return f"{text} RETURN {self._expression('text', inner, 0)} AS {name} ORDER BY {name} LIMIT 3"

    def _fill(self, form, scope, depth):
        item = self._name()
        head, *slots = form.replace("x IN", f"{item} IN").replace("total", self._name()).split("<")
        for slot in slots:
            kind, closed, rest = slot.partition(">")
            if not closed or not kind[:1].isalpha():  # An operator.
                head += f"<{slot}"
                continue
            kind, _, item_kind = kind.partition(":")
            head += self._expression(kind, scope | ({item: item_kind} if item_kind else {}), depth) + rest
        return head
