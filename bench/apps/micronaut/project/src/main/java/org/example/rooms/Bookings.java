package org.example.rooms;

import io.micronaut.data.annotation.*;
import io.micronaut.data.jdbc.annotation.JdbcRepository;
import io.micronaut.data.model.query.builder.sql.Dialect;
import io.micronaut.data.repository.CrudRepository;
import java.time.LocalDateTime;
import java.util.List;

@JdbcRepository(dialect = Dialect.H2)
public interface Bookings extends CrudRepository<Booking, Long> {
    @Join("room")
    List<Booking> findByStartsBetweenOrderByStarts(LocalDateTime from, LocalDateTime to);

    @Query("select count(*) from booking where room_id = :room and starts < :ends and ends > :starts")
    long countClashes(long room, LocalDateTime starts, LocalDateTime ends);

    @Query("select team, count(*) as bookings, sum(price) as cost from booking where starts >= :since group by team order by team")
    List<Usage> usageSince(LocalDateTime since);
}
