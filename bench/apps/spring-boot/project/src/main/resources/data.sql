insert into publisher (name) values ('North Press'), ('Harbour Books'), ('Lantern'), ('Fieldwork');
insert into subject (name) values ('Boats'), ('Cities'), ('Farming'), ('Maps'), ('Stars'), ('Weather');
insert into book (title, genre, published, copies, price, publisher_id)
    select array['The Long ', 'Beyond the ', 'A Winter ', 'Notes on a ', 'The Last '][mod(x, 5) + 1]
        || array['River', 'Harbour', 'Orchard', 'Mountain', 'Comet', 'Road', 'Island', 'Bridge'][mod(x, 8) + 1],
        array['FICTION', 'HISTORY', 'SCIENCE', 'TRAVEL', 'POETRY'][mod(x / 2, 5) + 1], 1950 + mod(x * 17, 70), 2 + mod(x, 3),
        7.5 + mod(x * 13, 20), mod(x, 4) + 1
    from system_range(1, 40);
insert into book_subjects select b.id, s.id from book b, subject s where mod(b.id + s.id, 3) = 0;
insert into review (book_id, stars, remark)
    select mod(x * 7, 40) + 1, mod(x, 5) + 1, array['Slow at first.', 'Worth a second reading.', 'Good maps & plates.'][mod(x, 3) + 1]
    from system_range(1, 60);
insert into member (name, email, city)
    select 'Reader ' || x, 'reader' || x || '@example.org', array['Leeds', 'York', 'Hull'][mod(x, 3) + 1] from system_range(1, 12);
insert into loan (book_id, member_id, due, returned)
    select mod(x * 11, 40) + 1, mod(x, 12) + 1, dateadd(day, x * 2, date '2025-02-01'), case when mod(x, 5) = 0 then date '2025-02-10' end
    from system_range(1, 30);
