// How many documents of each class each topic holds. $classes lists {number, documents}, the latter as ids.
UNWIND $classes AS class
UNWIND class.documents AS id
MATCH (:Document:Taxograph {id: id})-[:ABOUT]->(k:Topic:Taxograph)
WHERE k.id STARTS WITH $id
RETURN k.key AS topic, class.number AS number, count(*) AS documents
