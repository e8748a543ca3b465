package org.example.warehouse;

import jakarta.persistence.*;
import java.time.LocalDate;
import java.util.*;

@Entity
public class Purchase extends Stored {
    public enum State { OPEN, SHIPPED, CANCELLED }

    public String customer;
    public LocalDate placed;
    @Enumerated(EnumType.STRING) public State state = State.OPEN;
    @OneToMany(mappedBy = "purchase", cascade = CascadeType.ALL) @OrderBy("id") public List<Line> lines = new ArrayList<>();
}
