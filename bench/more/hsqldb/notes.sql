CREATE TABLE notes (id INT PRIMARY KEY, body VARCHAR(40))
INSERT INTO notes VALUES (1, 'milk'), (2, 'stamps')
SELECT id, body FROM notes WHERE id > 1 ORDER BY id
