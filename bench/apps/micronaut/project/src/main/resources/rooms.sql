create table building (id bigint auto_increment primary key, name varchar(80) not null, city varchar(80) not null);
create table room (id bigint auto_increment primary key, name varchar(80) not null, seats int not null,
    hourly_rate numeric(8, 2) not null, building_id bigint not null references building);
create table booking (id bigint auto_increment primary key, room_id bigint not null references room, team varchar(80) not null,
    starts timestamp not null, ends timestamp not null, price numeric(8, 2) not null);
create index booking_start on booking (starts);
insert into building (name, city) values ('Mill', 'Leeds'), ('Wharf', 'Hull'), ('Granary', 'York');
insert into room (name, seats, hourly_rate, building_id)
    select array['Ash ', 'Birch ', 'Cedar ', 'Elm '][mod(x, 4) + 1] || x, 2 + mod(x * 5, 18), 8.5 + mod(x * 7, 20), mod(x, 3) + 1
    from system_range(1, 36);
insert into booking (room_id, team, starts, ends, price)
    select mod(x * 7, 36) + 1, array['Sales', 'Design', 'Legal', 'Support'][mod(x, 4) + 1],
        dateadd(hour, x * 5, timestamp '2025-02-01 08:00:00'), dateadd(hour, x * 5 + 2, timestamp '2025-02-01 08:00:00'), 20 + mod(x, 9)
    from system_range(1, 60);
