// How many documents of each class each topic holds. $classes lists {number, documents}, the latter as ids.
UNWIND $classes AS class
UNWIND class.documents AS id
MATCH (:Document:Taxograph {id: id})-[:ABOUT]->(k:Topic:Taxograph)
WITH k, class.number AS number, count(*) AS documents
WHERE EXISTS { (k)<-[:HAS_TOPIC]-(:Taxonomy:Taxograph {name: $taxonomy}) }
RETURN k.key AS topic, number, documents
