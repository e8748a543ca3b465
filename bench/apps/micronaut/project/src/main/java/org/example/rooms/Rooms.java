package org.example.rooms;

import io.micronaut.data.annotation.Join;
import io.micronaut.data.jdbc.annotation.JdbcRepository;
import io.micronaut.data.model.*;
import io.micronaut.data.model.query.builder.sql.Dialect;
import io.micronaut.data.repository.CrudRepository;
import java.util.Optional;

@JdbcRepository(dialect = Dialect.H2)
public interface Rooms extends CrudRepository<Room, Long> {
    @Override
    @Join("building")
    Optional<Room> findById(Long id);

    @Join("building")
    Page<Room> findBySeatsGreaterThanEquals(int seats, Pageable page);
}
