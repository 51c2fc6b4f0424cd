package models

// A Signal is news that reached one replica and that the others must act on.
type Signal struct {
	Topic string `gorm:"primaryKey"`
	Name  string `gorm:"primaryKey"`
	At    Time   // when it was last raised
}
