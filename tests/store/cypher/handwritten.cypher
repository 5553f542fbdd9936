// One query a line, for the graph of agreement.py. The file store must answer each as Neo4j does.
MATCH (n) RETURN labels(n), n
MATCH (a)-[r]->(b) RETURN a.id, type(r), r, b.id
MATCH (a)<-[r]-(b) WHERE a.name IN ['doc1', 'old', 't3', 'kinds'] RETURN a.id, type(r), b.id
MATCH (n) WITH n.id AS id MATCH (m {id: id}) RETURN id, labels(m)
MATCH (n) WITH DISTINCT n.name AS name MATCH (m {name: name}) RETURN name, m.id
MATCH (n) WHERE n.uri = 'http://example.org/a' OR n.key = 'k1' OR n.id = 'd1' RETURN n.id
MATCH (a:Term), (b:Term {depth: a.depth * 1.0}) RETURN count(*)
MATCH (a:Term), (b:Term) WHERE a.alt_names = b.alt_names RETURN count(*)
MATCH (k:Topic)<-[:ABOUT]-(d)-[m:MENTIONS]->(t)-[:IS_A*0..]->(a) RETURN k.key, d.name, a.name, sum(m.count)
MATCH (t:Term {name: 't3'}) RETURN t.name   +  'x', COUNT( * ), `t`.`depth`, (t.depth), [ 1,2 ] /* a */ // b
MATCH (`a b`:Term {name: 't3'}) RETURN `a b`, `a b` {.name}.name AS `x``y`;
MATCH (t:Term {name: 't3'}) RETURN t {.name, .depth}
MATCH (t:Term {name: 't3'}) WITH t {.name} RETURN t
MATCH (b:Term {name: 't3'})-[z:IS_A]->(a) RETURN *, 1 AS c
MATCH (b:Term {name: 't3'}) WITH *, b.depth AS depth WITH *, depth + 1 AS depth RETURN depth
MATCH (t:Term) WITH t.name AS end, t.depth AS count, 1 AS match RETURN end, count, match
MATCH (t:Term) RETURN t.depth AS t ORDER BY t DESC
MATCH (t:Term) RETURN DISTINCT t.depth ORDER BY t.depth DESC
MATCH (t:Term) RETURN DISTINCT t AS u ORDER BY t.name LIMIT 2
MATCH (t:Term) RETURN t.name ORDER BY t.depth DESC, toUpper(t.name) SKIP 1 LIMIT 2 + 2
MATCH (t:Term) WITH t.name AS name WHERE t.depth = 1 RETURN name
MATCH (t:Term) WITH t.name AS name ORDER BY name LIMIT 6 WHERE t.depth = 1 RETURN name
MATCH (t:Term) WITH t ORDER BY t.name DESC RETURN collect(t.name)
MATCH (t:Term) WITH t ORDER BY t.name DESC OPTIONAL MATCH (t)-[:IS_A]->(p) RETURN t.name LIMIT 5
MATCH (c)-[:IS_A]->(p) RETURN p.name, count(*) ORDER BY count(*) + 1 DESC, p.name LIMIT 2
MATCH (c)-[:IS_A]->(p) RETURN p, p.name + count(c) AS text
MATCH (c)-[:IS_A]->(p) RETURN p.depth, p.depth + count(c) AS n
MATCH (c)-[:IS_A]->(p) WITH p, count(c) + COUNT { (p)-[:IS_A]->() } AS degree RETURN p.name, degree
MATCH (c)-[:IS_A]->(p) WITH p, c ORDER BY c.name RETURN p.name, [x IN collect(c) | x.name] AS names
MATCH (t:Nothing) RETURN count(*), sum(t.a), avg(t.a), min(t.a), collect(t.a), percentileCont(t.a, 0.5)
MATCH (t:Nothing) RETURN t.a, count(*)
MATCH (t:Nothing) RETURN stDev(t.a), stDevP(t.a)
UNWIND [1] AS n RETURN stDev(n), stDevP(n), avg(n), percentileCont(n, 0.5), percentileDisc(n, 0.5)
UNWIND [1, 2, 4] AS n RETURN percentileCont(n, 0.5), percentileCont(n, 1), percentileCont(n, 0.75), percentileDisc(n, 0)
UNWIND [1, 'a', true, null, 2.5, [1], [], [null], 'B', false, ['a']] AS x RETURN x ORDER BY x LIMIT 20
UNWIND [1, 'a', true, null, 2.5, [1]] AS x RETURN min(x), max(x)
UNWIND [1, 1.0, true, '1', [1], [1.0], {a: 1}, {a: 1.0}, null, 0.0, -0.0] AS x RETURN count(DISTINCT x)
UNWIND ['\uFF21', '🙂', 'z', 'É'] AS x WITH x ORDER BY x RETURN collect(x), max(x), '\uFF21' < '🙂'
UNWIND 3 AS x UNWIND null AS y RETURN x
MATCH (t:Term {name: 't3'}) UNWIND t.name AS x RETURN x
RETURN 7 / 2, -7 / 2, 7 % -2, -7 % 2, 7.5 % 2, 2 ^ 3 ^ 2, -2 ^ 2, 1 - -1, .5, 1e3, 9223372036854775807
RETURN round(2.5), round(-2.5), round(-2.5, 0), round(-1.25, 1), round(0.49999999999999994), round(1.005, 2)
RETURN toString(1e7), toString(0.00001), toString(1.0), toString(-0.0), toString(1 / 3.0), toString(round(-0.2))
WITH 0.0 AS zero RETURN toString(-zero), toString(ceil(-0.5)), toString(round(-0.04, 1))
RETURN toInteger('1.9'), toInteger('-1.9'), toInteger('a'), toInteger(''), toFloat('1.2.3'), toInteger('+1'), toInteger('007')
RETURN split('', ','), split('ab', ''), split('', ''), size('🙂'), reverse('a🙂'), left('🙂a', 1)
RETURN 'a\d', 'a\\d', "\"\'\t", '\uD83D\uDE42', 'a\\u0041'
RETURN [1, 2, 3][-5..2], [1, 2, 3][2..1], [1, 2, 3][5], [1][null], [1][null..], [] + null, [1] + [[2]]
RETURN null IN [], null IN [1], 1 IN [null, 1], [1] IN [[1, null]], [1, null] = [2, null], [1, null] = [1, null]
RETURN {a: null} = {a: null}, {a: 1} = {b: 1}, {a: 1, b: null} = {a: 2, b: null}, 1 = 1.0, true = 1, 1 < 'a'
RETURN single(x IN [1, null] WHERE x = 1), single(x IN [1, 1, null] WHERE x = 1), any(x IN null WHERE x = 1)
WITH 1 AS x RETURN [x IN [2] | x + 1], [x IN [1, 2]], [x IN [1], 2], x
RETURN CASE null WHEN null THEN 1 ELSE 2 END, CASE WHEN false THEN 1 / 0 ELSE 0 END, coalesce(null, null)
MATCH (t:Term) WHERE t.depth STARTS WITH '1' OR t.depth =~ '1' RETURN t.name
MATCH (t:Term WHERE t.depth > 1)-[r:IS_A WHERE r.score > 0.3]->(p) RETURN t.name, p.name
MATCH (t:Term)-[r:IS_A WHERE r.score IS NOT NULL]->+(p) RETURN t.name, p.name, size(r)
MATCH (t:(Term|Topic)&!Document)-[r:!HAS_TERM&!IS_A]-(x:%) RETURN type(r), count(*)
MATCH ()-[r]->() WHERE r:IS_A|ABOUT RETURN count(r)
MATCH p = (:Term {name: 't4'})-[:IS_A*]->() RETURN [n IN nodes(p) WHERE n:Term | n.name]
MATCH ()-[r:CANDIDATE_IS_A]->() MATCH (a)-[r]-(b) RETURN a.name, b.name
MATCH (a)-[:CANDIDATE_IS_A*]->(b) RETURN DISTINCT a.name, b.name
MATCH p = (a)-[:CANDIDATE_IS_A|IS_A*]->(b) RETURN a.name, b.name, min(length(p))
MATCH p = (a)-[:CANDIDATE_IS_A|IS_A*]->(b) RETURN a.name, b.name, min(length(p)), max(length(p))
MATCH (a)-[:CANDIDATE_IS_A|IS_A*]-(a) RETURN a.name, count(*)
MATCH (a)-[:IS_A*]->(p)<-[:IS_A*]-(b) RETURN DISTINCT a.name, p.name, b.name
MATCH p = (a:Term {name: 'r'})<-[rs:IS_A*]-(b {name: 't4'}) RETURN p, rs
MATCH p = (a:Term)-[:IS_A*0]->(b)<-->(c:Term) RETURN count(p)
MATCH p = allShortestPaths((a {name: 'r'})-[r:IS_A*]-(b {name: 'a b'})) RETURN [n IN nodes(p) | n.name], r
MATCH p = shortestPath((a {name: 't3'})-[:IS_A*0..]->(b:Term)) RETURN b.name, length(p)
MATCH (a {name: 't3'}) RETURN [p = (a)-[:IS_A*]->(b) WHERE b.depth = 0 | length(p)]
MATCH (t:Term) CALL (t) { MATCH (t)-[:IS_A*]->(a) RETURN a.name AS top ORDER BY a.depth, top LIMIT 1 } RETURN t.name, top
MATCH (t:Term) CALL (t) { MATCH (t)<-[:IS_A]-(c) RETURN count(c) AS n UNION RETURN 0 AS n } RETURN t.name, n
MATCH (t:Term) CALL { MATCH (t:Topic) RETURN count(t) AS n } RETURN t.name, n
MATCH (t:Term) CALL (t) { WITH 1 AS one MATCH (t)-[:IS_A]->(p) RETURN p } RETURN t.name, p.name
MATCH (t:Term) WHERE EXISTS { MATCH (t)<-[:IS_A]-(c) WITH count(c) AS n WHERE n > 1 RETURN t } RETURN t.name
MATCH (t:Term) RETURN t.name, EXISTS { MATCH (t)<-[:IS_A]-(c) RETURN count(c) }, COUNT { OPTIONAL MATCH (t)<-[:IS_A]-() }
MATCH (t:Term) RETURN t.name, COUNT { MATCH (t)-[:IS_A*]->(a) RETURN a UNION MATCH (t)<-[:IS_A]-(a) RETURN a }
MATCH (t:Term) RETURN t.name ORDER BY COUNT { (t)--() } DESC, t.name LIMIT 3
OPTIONAL MATCH (n:Nothing) RETURN n {.a}, n.a, labels(n), n:Term, EXISTS { (n)--() }, COUNT { (n)--() }, [(n)--(m) | m]
MATCH (t:Term) WITH t ORDER BY rand() LIMIT 3 RETURN count(t)
MATCH (t:Term) WHERE rand() < 2 RETURN count(t)
MATCH (t:Term {name: 't3'}) UNWIND keys(t) AS key RETURN key, t[key]
MATCH (t:Term {name: 't3'}) RETURN (t)-[:IS_A]->() AND true, CASE WHEN (t)<--(:Topic) THEN 1 END
MATCH (a:Term {name: 't3'}), (b:Term) WHERE a <> b RETURN b.name, length(shortestPath((a)-[:IS_A*]-(b))), size(allShortestPaths((a)-[:IS_A*]->(b)))
RETURN toInteger('1e3'), toInteger(' 1'), toInteger('1.'), toInteger('.5'), toInteger('3D'), toInteger('١'), toInteger('0x1F'), toInteger('1_0')
RETURN toFloat('1e3'), toFloat(' 1\n'), toFloat('1.'), toFloat('.5'), toFloat('3D'), toFloat('١'), toFloat('0x1F'), toFloat('nan'), toFloat('.')
MATCH (t:Term) RETURN t.name, log(t.depth), -1.0 / toFloat(t.depth), 1 / toFloat(t.depth) > 9
RETURN '' =~ '\\B', 'a\n' =~ 'a$\\n', 'ſ' =~ '(?iu)s', 'K' =~ '(?i)k', 'a+' =~ 'a++\\+', '-' =~ '[\\w-]'
RETURN 1 AS a, 2 AS b UNION RETURN 2 AS b, 1 AS a
