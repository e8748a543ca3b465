package org.example.library.members;

import org.springframework.data.jpa.repository.JpaRepository;

public interface Members extends JpaRepository<Member, Long> {
    boolean existsByEmailIgnoreCase(String email);
}
