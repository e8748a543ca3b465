package org.example.library;

import jakarta.persistence.*;

@MappedSuperclass
public abstract class Stored {
    @Id @GeneratedValue(strategy = GenerationType.IDENTITY) private Long id;
    @Version private int version;

    public Long getId() { return id; }
}
