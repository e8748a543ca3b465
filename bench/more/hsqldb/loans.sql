CREATE TABLE books (id INT PRIMARY KEY, title VARCHAR(40) NOT NULL)
CREATE TABLE loans (book INT REFERENCES books, due DATE, fee DECIMAL(6, 2))
INSERT INTO books VALUES (1, 'Atlas'), (2, 'Almanac'), (3, 'Lexicon')
INSERT INTO loans VALUES (1, '2020-03-01', 1.50), (1, '2020-05-09', 0), (3, '2020-04-11', 2.25)
UPDATE loans SET fee = fee * 2 WHERE due < '2020-04-01'
SELECT UPPER(title), SUM(fee) FROM books LEFT JOIN loans ON book = id GROUP BY title ORDER BY title
