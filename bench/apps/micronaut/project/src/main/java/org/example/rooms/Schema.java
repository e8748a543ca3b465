package org.example.rooms;

import io.micronaut.context.event.StartupEvent;
import io.micronaut.data.jdbc.runtime.JdbcOperations;
import io.micronaut.runtime.event.annotation.EventListener;
import jakarta.inject.Singleton;
import jakarta.transaction.Transactional;
import java.sql.PreparedStatement;

@Singleton
public class Schema {
    private final JdbcOperations database;

    Schema(JdbcOperations database) { this.database = database; }

    @EventListener
    @Transactional
    public void create(StartupEvent event) { database.prepareStatement("runscript from 'classpath:rooms.sql'", PreparedStatement::execute); }
}
