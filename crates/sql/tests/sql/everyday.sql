-- Queries on the tables of `everyday.rs`, each followed by its rows.

SELECT * FROM customers WHERE city = 'Oslo' ORDER BY id;
-- 1 Ada Oslo 2023-01-31 true NULL; 3 Cy Oslo 2024-02-29 false 1

SELECT id, total FROM orders ORDER BY total DESC, id LIMIT 3;
-- 12 61.23; 15 20; 10 10.5

SELECT status FROM orders WHERE quantity = 3;
-- paid; paid

SELECT DISTINCT status FROM orders ORDER BY 1;
-- open; paid; void

SELECT count(DISTINCT customer), count(DISTINCT item), sum(DISTINCT total) FROM orders;
-- 3 3 91.73

SELECT status, count(DISTINCT customer) FROM orders GROUP BY ALL ORDER BY ALL;
-- open 1; paid 2; void 1

SELECT quantile_cont(quantity, 0.75), median(quantity) FROM orders;
-- 3.5 3

SELECT bool_and(active), bool_or(active), bool_and(id > 0) FROM customers;
-- false true true

SELECT count(*) FROM customers WHERE active = 'true';
-- 3

SELECT count(*) FILTER (total > 0), count(CASE WHEN total > 10 THEN 'y' END) FROM orders;
-- 5 4

SELECT id * 2 AS twice FROM customers WHERE twice > 6 ORDER BY twice;
-- 8; 10

SELECT count(*) FROM orders WHERE total > quantity * 3;
-- 4

SELECT id, round(total), floor(total), ceil(total), trunc(total) FROM orders WHERE id < 14
ORDER BY id;
-- 10 11 10 11 10; 11 3 2 3 2; 12 61 61 62 61; 13 -3 -3 -2 -2

SELECT sum(CAST(total AS INTEGER)), sum(total::DECIMAL(9, 1)) FROM orders;
-- 103 102.2

SELECT sum(abs(total)), sum(sign(total)), sum(coalesce(total, 100)), count(nullif(quantity, 1))
FROM orders;
-- 107.23 4 202.23 5

SELECT sum(greatest(total, quantity)), sum(least(total, 5)) FROM orders;
-- 107.73 25

SELECT quantity % 2 AS odd, sum(quantity // 2), sum(-quantity % 3) FROM orders GROUP BY odd
ORDER BY odd;
-- 0 3 -3; 1 5 -3

SELECT id, round(total / quantity, 2) FROM orders WHERE status = 'open' ORDER BY id;
-- 12 8.75; 15 5

SELECT floor(total / 10) * 10 AS bucket, count(*) FROM orders GROUP BY 1 ORDER BY 1;
-- -10 1; 0 1; 10 2; 20 1; 60 1; NULL 1

SELECT CASE WHEN total >= 20 THEN 'large' WHEN total > 0 THEN 'small' ELSE 'none' END AS size,
count(*) FROM orders GROUP BY size ORDER BY size;
-- large 2; none 2; small 3

SELECT round(100.0 * sum(CASE status WHEN 'paid' THEN 1 ELSE 0 END) / count(*), 1) FROM orders;
-- 57.1

SELECT count(*) FROM customers WHERE active IS NOT TRUE AND city IS DISTINCT FROM 'Oslo';
-- 1

SELECT coalesce(city, 'unknown'), count(*) FROM customers GROUP BY 1 ORDER BY 2 DESC, 1;
-- Oslo 2; Bern 1; Lyon 1; unknown 1

SELECT year(joined), count(*) FROM customers GROUP BY ALL ORDER BY ALL;
-- 2023 2; 2024 3

SELECT date_trunc('month', placed) AS month, sum(total) FROM orders GROUP BY month ORDER BY month;
-- 2024-01-01T00:00:00 10.5; 2024-02-01T00:00:00 63.73; 2024-03-01T00:00:00 -2.5; 2025-01-01T00:00:00 30.5

SELECT EXTRACT(dow FROM placed), isodow(placed), date_part('doy', placed), quarter(placed),
hour(placed), minute(placed), second(placed) FROM orders WHERE id = 14;
-- 0 7 63 1 18 45 10

SELECT placed::DATE, placed FROM orders WHERE placed > TIMESTAMP '2024-02-29 23:59:59.2'
ORDER BY 2 LIMIT 1;
-- 2024-02-29 2024-02-29T23:59:59.25

SELECT count(*) FROM orders WHERE placed < '2024-01-31'::date + INTERVAL '1 month';
-- 2

SELECT joined + INTERVAL 1 MONTH, joined - INTERVAL '1' YEAR, joined + 30 FROM customers
WHERE id IN (1, 3) ORDER BY id;
-- 2023-02-28T00:00:00 2022-01-31T00:00:00 2023-03-02; 2024-03-29T00:00:00 2023-02-28T00:00:00 2024-03-30

SELECT max(joined) - min(joined), date_diff('month', min(joined), max(joined)) FROM customers;
-- 700 23

SELECT count(*) FROM customers WHERE joined BETWEEN '2023-06-15' AND '2024-02-29';
-- 2

SELECT count(*) FROM customers WHERE city LIKE '%o%' AND city NOT ILIKE 'l___';
-- 2

SELECT upper(left(city, 2)) || '-', substring(lower(city), 3), length(city) FROM customers
WHERE id < 3 ORDER BY 1;
-- LY- on 4; OS- lo 4

SELECT count(*), cluster, view FROM stock GROUP BY cluster, view ORDER BY cluster, view;
-- 1 1 5; 1 1 7; 1 2 6; 1 2 8

SELECT year, sum(value) FROM stock WHERE year > 2000 GROUP BY year ORDER BY year;
-- 2024 6; 2025 4

SELECT city, sum(total) AS revenue FROM orders o JOIN customers c ON o.customer = c.id GROUP BY city
ORDER BY revenue DESC;
-- Lyon 61.23; Oslo 21

SELECT name, count(o.id), coalesce(sum(total), 0) FROM customers c
LEFT JOIN orders o ON o.customer = c.id AND status = 'paid' GROUP BY name ORDER BY name;
-- Ada 3 23.5; Bo 0 0; Cy 1 -2.5; Di 0 0; Ed 0 0

SELECT c.id FROM customers c LEFT JOIN orders o ON o.customer = c.id WHERE o.id IS NULL ORDER BY 1;
-- 4; 5

SELECT count(*), count(name) FROM customers c RIGHT JOIN orders ON customer = c.id;
-- 7 6

SELECT c.name, r.name FROM customers c JOIN customers r ON c.referrer = r.id ORDER BY c.id;
-- Bo Ada; Cy Ada; Di Cy

SELECT item, count(*), sum(quantity * value) FROM orders JOIN stock USING (item) GROUP BY item
ORDER BY item;
-- jam 2 12.5; tea 6 82.5

SELECT id, view FROM orders NATURAL JOIN stock WHERE quantity > 3 ORDER BY ALL;
-- 12 5; 12 6; 15 7

SELECT count(*), sum(quantity * view) FROM orders CROSS JOIN stock;
-- 28 546

SELECT city, sum(value) FROM customers c, orders o, stock s
WHERE c.id = customer AND o.item = s.item AND year(placed) = s.year GROUP BY 1 ORDER BY 1;
-- Lyon 3.5; Oslo 9.5

SELECT max(placed::DATE - joined) FROM orders JOIN customers c ON c.id = customer;
-- 706

SELECT name FROM customers c WHERE EXISTS (SELECT * FROM orders
WHERE customer = c.id AND total > 10) ORDER BY id;
-- Ada; Bo

SELECT count(*) FROM customers c WHERE NOT EXISTS (SELECT 1 FROM orders WHERE customer = c.id);
-- 2

SELECT count(*) FROM customers WHERE id NOT IN (SELECT customer FROM orders);
-- 0

SELECT count(*) FROM customers WHERE id NOT IN (SELECT customer FROM orders WHERE status = 'paid');
-- 3

SELECT id FROM orders WHERE item IN (SELECT item FROM stock WHERE cluster = 2) ORDER BY id;
-- 10; 12; 13

SELECT id FROM orders WHERE total > (SELECT avg(total) FROM orders) ORDER BY id;
-- 12; 15

SELECT id, (SELECT count(*) FROM orders WHERE customer = c.id) FROM customers c ORDER BY id;
-- 1 3; 2 1; 3 2; 4 0; 5 0

SELECT id, (SELECT name FROM customers c WHERE c.id = customer) FROM orders WHERE id > 13
ORDER BY id;
-- 14 Cy; 15 NULL; 16 Ada

SELECT id FROM orders o WHERE placed = (SELECT max(placed) FROM orders WHERE customer = o.customer)
ORDER BY id;
-- 12; 14; 16

SELECT status, round(sum(total) / (SELECT sum(total) FROM orders), 3) FROM orders GROUP BY 1
ORDER BY 1;
-- open 0.795; paid 0.205; void NULL

SELECT n, count(*) FROM (SELECT customer, count(*) AS n FROM orders GROUP BY customer) GROUP BY n
ORDER BY n;
-- 1 2; 2 1; 3 1

WITH spent AS (SELECT customer, sum(total) AS amount FROM orders GROUP BY 1) SELECT name, amount
FROM spent JOIN customers ON id = customer WHERE amount > 0 ORDER BY amount DESC;
-- Bo 61.23; Ada 23.5

SELECT 'customers' AS what, count(*) FROM customers UNION ALL SELECT 'orders', count(*) FROM orders
ORDER BY 1;
-- customers 5; orders 7

SELECT customer FROM orders UNION SELECT referrer FROM customers ORDER BY 1 NULLS FIRST;
-- NULL; 1; 2; 3
