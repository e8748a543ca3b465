package org.example.warehouse;

import jakarta.persistence.*;

@Entity
public class Supplier extends Stored {
    @Column(nullable = false) public String name;
    @Column(length = 2) public String country;
}
