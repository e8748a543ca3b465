insert into Supplier (name, country) values ('Northern Fixings', 'GB'), ('Eisenwerk', 'DE'), ('Ferrex', 'PL');
insert into Product (sku, name, price, stock, supplier_id)
    select 'SKU-' || x, array['Steel ', 'Brass ', 'Nylon '][mod(x, 3) + 1]
        || array['bolt', 'nut', 'washer', 'hinge', 'bracket', 'rivet', 'hook'][mod(x, 7) + 1],
        0.75 + mod(x * 13, 20), 20 + mod(x * 7, 50), mod(x, 3) + 1
    from system_range(1, 60);
insert into Purchase (customer, placed, state)
    select 'Depot ' || mod(x, 5), dateadd(day, x * 3, date '2025-01-01'), 'SHIPPED' from system_range(1, 20);
insert into Line (purchase_id, product_id, quantity)
    select mod(x, 20) + 1, mod(x * 11, 60) + 1, mod(x, 6) + 1 from system_range(1, 50);
